-- +goose Up

-- One tenant's stay in one unit. Step 12, which is in Go, builds those of an older database from its history.
CREATE TABLE tenancies (
    id            INTEGER PRIMARY KEY,
    ulid          TEXT NOT NULL UNIQUE,
    company_id    BIGINT NOT NULL,
    location_id   BIGINT NOT NULL REFERENCES locations (id),
    unit_id       BIGINT NOT NULL REFERENCES units (id),
    tenant_id     BIGINT REFERENCES tenants (id), -- NULL while nobody is matched to it
    began_at      BIGINT NOT NULL,
    first_version BIGINT NOT NULL, -- the unit's history entries from here to last_version are this stay's
    ended_at      BIGINT,
    last_version  BIGINT NOT NULL, -- 0 until it ends
    end_reason    TEXT,
    closing       TEXT, -- JSON: the unit as the tenancy left it
    left_owing    BIGINT NOT NULL -- the closing balance, if Hasp kept it
);
CREATE INDEX tenancies_by_unit ON tenancies (unit_id, id);
CREATE INDEX tenancies_by_tenant ON tenancies (tenant_id) WHERE tenant_id IS NOT NULL;
CREATE INDEX tenancies_owing ON tenancies (location_id) WHERE left_owing <> 0;

ALTER TABLE units ADD COLUMN tenancy_id BIGINT;
ALTER TABLE ledger_entries ADD COLUMN tenancy_id BIGINT;

-- An override with an end can lie over one that outlasts it, so a unit may have several that are open.
ALTER TABLE units ADD COLUMN override_under TEXT; -- JSON
DROP INDEX unit_overrides_open;
CREATE INDEX unit_overrides_open ON unit_overrides (location_id, unit_id) WHERE ended_at IS NULL;

-- Each door that a person gained or lost, in order. An entry point's rows outlive it.
CREATE TABLE key_changes (
    id             INTEGER PRIMARY KEY,
    company_id     BIGINT NOT NULL,
    location_id    BIGINT NOT NULL,
    activity_id    BIGINT,
    at             BIGINT NOT NULL,
    tenant_id      BIGINT,
    unit_id        BIGINT,
    entry_point_id BIGINT,
    door_ulid      TEXT NOT NULL,
    door_name      TEXT NOT NULL,
    gained         BOOLEAN NOT NULL,
    carried        BOOLEAN NOT NULL -- the person had it already: under another record, or before keys were recorded
);
CREATE INDEX key_changes_by_tenant ON key_changes (tenant_id, id);
CREATE INDEX key_changes_by_location ON key_changes (location_id, id);
CREATE INDEX key_changes_by_activity ON key_changes (activity_id) WHERE activity_id IS NOT NULL;
