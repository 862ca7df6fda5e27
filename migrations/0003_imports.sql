-- +goose Up
-- How each location's spreadsheets were last understood.
CREATE TABLE import_mappings (
    location_id BIGINT PRIMARY KEY REFERENCES locations (id),
    mapping     TEXT NOT NULL -- JSON
);

-- A spreadsheet between its upload and its import.
CREATE TABLE uploads (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    company_id  BIGINT NOT NULL REFERENCES companies (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    file_name   TEXT NOT NULL,
    mapping     TEXT NOT NULL, -- JSON
    result      TEXT NOT NULL, -- JSON, or empty until it is imported
    created_at  BIGINT NOT NULL
);

-- Apart, so that correcting the mapping does not rewrite the file.
CREATE TABLE upload_files (
    upload_id BIGINT PRIMARY KEY REFERENCES uploads (id) ON DELETE CASCADE,
    content   BLOB NOT NULL
);
