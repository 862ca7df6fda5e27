-- +goose Up

CREATE INDEX tenants_by_merged_into ON tenants (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX units_unmatched ON units (location_id, sort_key) WHERE occupied AND tenant_id IS NULL AND archived_at IS NULL;
