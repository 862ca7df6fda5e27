-- +goose Up

-- The list of tenants. Their search text begins with their name.
CREATE INDEX company_tenants_listed ON tenants (company_id, search_text, id) WHERE merged_into IS NULL;
CREATE INDEX tenants_listed ON tenants (location_id, search_text, id) WHERE merged_into IS NULL;
CREATE INDEX tenancies_ended ON tenancies (company_id, ended_at, id) WHERE ended_at IS NOT NULL;

-- A note on a unit also names its tenant at the time, so that it follows them.
CREATE TABLE notes (
    id            INTEGER PRIMARY KEY,
    ulid          TEXT NOT NULL UNIQUE,
    company_id    BIGINT NOT NULL REFERENCES companies (id),
    location_id   BIGINT NOT NULL REFERENCES locations (id),
    unit_id       BIGINT REFERENCES units (id),
    tenant_id     BIGINT REFERENCES tenants (id),
    kind          TEXT NOT NULL, -- note, request or call
    body          TEXT NOT NULL,
    promised_by   TEXT,
    author_id     BIGINT,
    author_name   TEXT NOT NULL,
    written_at    BIGINT NOT NULL,
    answer        TEXT NOT NULL,
    answerer_name TEXT NOT NULL,
    answered_at   BIGINT
);
CREATE INDEX notes_by_unit ON notes (unit_id, id) WHERE unit_id IS NOT NULL;
CREATE INDEX notes_by_tenant ON notes (tenant_id, id) WHERE tenant_id IS NOT NULL;
CREATE INDEX notes_waiting ON notes (location_id, id) WHERE kind = 'request' AND answered_at IS NULL;

ALTER TABLE companies ADD COLUMN desk_may_let_in BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE units ADD COLUMN override_by_desk BOOLEAN NOT NULL DEFAULT FALSE;

-- The unit repeats whether it is in overlocks, so that one index holds just the doors to visit.
ALTER TABLE units ADD COLUMN overlocked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE units ADD COLUMN overlock_changed_at BIGINT;
UPDATE units SET overlocked = TRUE WHERE id IN (SELECT unit_id FROM overlocks);
CREATE INDEX units_in_walking_order ON units (location_id, zone_id, sort_key, id) WHERE archived_at IS NULL;
CREATE INDEX units_lately_visited ON units (location_id, overlock_changed_at) WHERE overlock_changed_at IS NOT NULL;
CREATE INDEX units_to_visit ON units (location_id, zone_id, sort_key, id)
    WHERE archived_at IS NULL AND (overlocked = FALSE AND lock_id IS NULL
        AND (access_state = 'auction' OR access_state = 'tenant_denied' AND access_reason <> 'future_move_in')
        OR overlocked = TRUE AND (access_state = 'tenant_permitted' OR access_state = 'vacant' AND occupied = FALSE));
