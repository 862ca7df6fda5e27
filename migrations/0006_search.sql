-- +goose Up

CREATE INDEX tenants_by_merged_into ON tenants (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX units_unmatched ON units (location_id, sort_key) WHERE occupied AND tenant_id IS NULL AND archived_at IS NULL;

-- What search looks up. A prefix is a range of the key, so its cost does not grow with the company.
CREATE TABLE search_terms (
    company_id  BIGINT NOT NULL,
    term        TEXT NOT NULL,
    location_id BIGINT NOT NULL,
    kind        TEXT NOT NULL, -- tenant, unit or lock
    row_id      BIGINT NOT NULL,
    PRIMARY KEY (company_id, term, location_id, kind, row_id)
) WITHOUT ROWID;
