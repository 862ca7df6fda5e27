-- +goose Up

-- Every page asks whether any of a company's locations sends notices.
CREATE INDEX locations_sending_notices ON locations (company_id) WHERE sends_notices = TRUE;

-- In a descending index SQLite puts nulls last, as the list does, and PostgreSQL puts them first.
-- PostgreSQL: DROP INDEX company_units_by_opening;
-- PostgreSQL: CREATE INDEX company_units_by_opening ON units (company_id, last_accessed_at DESC NULLS LAST, sort_key) WHERE archived_at IS NULL;
