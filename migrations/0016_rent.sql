-- +goose Up
ALTER TABLE ledger_entries ADD COLUMN method TEXT;
ALTER TABLE ledger_entries ADD COLUMN reference TEXT;
ALTER TABLE ledger_entries ADD COLUMN received_on TEXT;

ALTER TABLE locations ADD COLUMN late_fee TEXT; -- JSON; NULL for none

ALTER TABLE units ADD COLUMN size TEXT;
CREATE INDEX units_by_size ON units (location_id, size) WHERE size IS NOT NULL;
CREATE INDEX units_without_rent ON units (location_id)
    WHERE source_type = 'standalone' AND occupied = TRUE AND archived_at IS NULL AND due_at IS NULL;

-- Payments that were taken together.
CREATE TABLE deposits (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    location_id BIGINT NOT NULL REFERENCES locations (id),
    token       TEXT NOT NULL, -- of the form that sent it
    digest      TEXT NOT NULL, -- of what the form held
    at          BIGINT NOT NULL,
    author_name TEXT NOT NULL,
    payments    TEXT NOT NULL -- JSON
);
CREATE INDEX deposits_by_location ON deposits (location_id, id);
CREATE UNIQUE INDEX deposits_once ON deposits (location_id, token) WHERE token <> '';
