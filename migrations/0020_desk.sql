-- +goose Up

-- The list of tenants. Their search text begins with their name.
CREATE INDEX company_tenants_listed ON tenants (company_id, search_text, id) WHERE merged_into IS NULL;
CREATE INDEX tenants_listed ON tenants (location_id, search_text, id) WHERE merged_into IS NULL;
CREATE INDEX tenancies_ended ON tenancies (company_id, ended_at, id) WHERE ended_at IS NOT NULL;
