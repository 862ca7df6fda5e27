-- +goose Up
-- Money is whole cents, dates are ISO text, and instants are UTC microseconds.

CREATE TABLE install_settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE companies (
    id         INTEGER PRIMARY KEY,
    ulid       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE locations (
    id                             INTEGER PRIMARY KEY,
    ulid                           TEXT NOT NULL UNIQUE,
    company_id                     BIGINT NOT NULL REFERENCES companies (id),
    name                           TEXT NOT NULL,
    sort_key                       TEXT NOT NULL,
    country                        TEXT NOT NULL,
    pms_location_code              TEXT,
    balance_threshold              BIGINT NOT NULL,
    grace_period_days              INTEGER NOT NULL,
    respect_pms_lockout            BOOLEAN NOT NULL,
    respect_pms_lock_exempt        BOOLEAN NOT NULL,
    blanket_delinquency            BOOLEAN NOT NULL,
    timezone                       TEXT NOT NULL,
    pms_lockout_move_in_grace_days INTEGER NOT NULL,
    -- Who may write here, and when the last whole roster was observed.
    pull_source                    TEXT NOT NULL DEFAULT '',
    pull_facts                     INTEGER NOT NULL DEFAULT 0,
    swept_at                       BIGINT,
    push_refused                   BOOLEAN NOT NULL DEFAULT FALSE,
    created_at                     BIGINT NOT NULL,
    UNIQUE (company_id, pms_location_code)
);
CREATE INDEX locations_in_order ON locations (company_id, sort_key);

CREATE TABLE policy_history (
    id                             INTEGER PRIMARY KEY,
    location_id                    BIGINT NOT NULL REFERENCES locations (id),
    at                             BIGINT NOT NULL,
    author_name                    TEXT NOT NULL,
    balance_threshold              BIGINT NOT NULL,
    grace_period_days              INTEGER NOT NULL,
    respect_pms_lockout            BOOLEAN NOT NULL,
    respect_pms_lock_exempt        BOOLEAN NOT NULL,
    blanket_delinquency            BOOLEAN NOT NULL,
    timezone                       TEXT NOT NULL,
    pms_lockout_move_in_grace_days INTEGER NOT NULL
);
CREATE INDEX policy_history_in_order ON policy_history (location_id, at);

CREATE TABLE zones (
    id                INTEGER PRIMARY KEY,
    ulid              TEXT NOT NULL UNIQUE,
    location_id       BIGINT NOT NULL REFERENCES locations (id),
    name              TEXT NOT NULL,
    is_default        BOOLEAN NOT NULL,
    access_start_time TEXT NOT NULL, -- HH:MM, or empty for all day
    access_end_time   TEXT NOT NULL
);
CREATE INDEX zones_by_location ON zones (location_id);

CREATE TABLE locks (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    company_id  BIGINT NOT NULL REFERENCES companies (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    name        TEXT NOT NULL,
    serial      TEXT NOT NULL,
    serial_key  TEXT NOT NULL,
    sealed_key  BLOB NOT NULL,
    UNIQUE (location_id, serial_key)
);

CREATE TABLE entry_points (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    location_id BIGINT NOT NULL REFERENCES locations (id),
    name        TEXT NOT NULL,
    type        TEXT NOT NULL,
    lock_id     BIGINT UNIQUE REFERENCES locks (id)
);
CREATE INDEX entry_points_by_location ON entry_points (location_id);

CREATE TABLE entry_point_zones (
    zone_id        BIGINT NOT NULL REFERENCES zones (id) ON DELETE CASCADE,
    entry_point_id BIGINT NOT NULL REFERENCES entry_points (id) ON DELETE CASCADE,
    PRIMARY KEY (zone_id, entry_point_id)
) WITHOUT ROWID;
CREATE INDEX entry_point_zones_by_entry_point ON entry_point_zones (entry_point_id);

CREATE TABLE tenants (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    company_id  BIGINT NOT NULL REFERENCES companies (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    source_type TEXT NOT NULL,
    external_id TEXT,
    first_name  TEXT NOT NULL,
    last_name   TEXT NOT NULL,
    phone       TEXT NOT NULL,
    email       TEXT NOT NULL,
    name_key    TEXT NOT NULL,
    search_text TEXT NOT NULL,
    merged_into BIGINT REFERENCES tenants (id),
    observed_at BIGINT NOT NULL, -- when the news that last changed these details was observed
    created_at  BIGINT NOT NULL,
    UNIQUE (location_id, source_type, external_id)
);
CREATE INDEX tenants_by_external_id ON tenants (company_id, external_id, location_id) WHERE external_id IS NOT NULL;

CREATE TABLE units (
    id                INTEGER PRIMARY KEY,
    ulid              TEXT NOT NULL UNIQUE,
    company_id        BIGINT NOT NULL REFERENCES companies (id),
    location_id       BIGINT NOT NULL REFERENCES locations (id),
    name              TEXT NOT NULL,
    name_key          TEXT NOT NULL,
    sort_key          TEXT NOT NULL,
    search_text       TEXT NOT NULL,
    zone_id           BIGINT REFERENCES zones (id),
    lock_id           BIGINT REFERENCES locks (id),
    has_entry_point   BOOLEAN NOT NULL,
    source_type       TEXT NOT NULL,
    source_identifier TEXT,
    crm_unit_id       TEXT,
    pms_tenant_id     TEXT,
    ledger_id         TEXT,
    occupied          BOOLEAN NOT NULL,
    tenant_id         BIGINT REFERENCES tenants (id),
    lapsed_tenant_id  BIGINT REFERENCES tenants (id), -- whose tenancy it still is, while the link is lost
    move_in_date      TEXT,
    balance_due       BIGINT NOT NULL,
    paid_through_date TEXT,
    pms_lockout       BOOLEAN NOT NULL,
    pms_lock_exempt   BOOLEAN NOT NULL,
    pms_auction       BOOLEAN NOT NULL,
    pms_unrentable    BOOLEAN NOT NULL,
    pms_status_raw    TEXT,
    override_kind     TEXT,
    override_until    BIGINT,
    access_state      TEXT,
    access_reason     TEXT,
    evaluated_at      BIGINT NOT NULL,
    next_change_at    BIGINT,
    version           BIGINT NOT NULL, -- the number of its latest history entry
    last_accessed_at  BIGINT,
    archived_at       BIGINT,
    created_at        BIGINT NOT NULL,
    updated_at        BIGINT NOT NULL,
    CHECK ((access_reason IS NOT NULL) = (COALESCE(access_state, '') = 'tenant_permitted' OR COALESCE(access_state, '') = 'tenant_denied'))
);
CREATE INDEX units_by_name ON units (location_id, name_key);
CREATE INDEX units_in_order ON units (location_id, sort_key) WHERE archived_at IS NULL;
CREATE INDEX units_by_state ON units (location_id, access_state, sort_key) WHERE archived_at IS NULL;
-- The same lists across all of a company's locations, in each of their orders.
CREATE INDEX company_units_in_order ON units (company_id, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_by_state ON units (company_id, access_state, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_by_reason ON units (company_id, access_state, access_reason, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_by_balance ON units (company_id, balance_due DESC, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_by_paid_through ON units (company_id, paid_through_date, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_by_opening ON units (company_id, last_accessed_at DESC, sort_key) WHERE archived_at IS NULL;
CREATE INDEX company_units_archived ON units (company_id, sort_key) WHERE archived_at IS NOT NULL;
CREATE INDEX units_by_tenant ON units (tenant_id) WHERE tenant_id IS NOT NULL;
CREATE INDEX units_due ON units (next_change_at) WHERE next_change_at IS NOT NULL;
CREATE UNIQUE INDEX units_by_lock ON units (lock_id) WHERE lock_id IS NOT NULL;
CREATE UNIQUE INDEX units_by_external_id ON units (company_id, crm_unit_id, location_id, source_type) WHERE crm_unit_id IS NOT NULL;

-- When each fact was last observed other than by a sweep. These times advance even
-- when the value does not, so they sit beside the unit's row and not in it.
CREATE TABLE unit_observations (
    unit_id           INTEGER PRIMARY KEY REFERENCES units (id),
    confirmed_at      BIGINT,
    listed            BIGINT NOT NULL,
    name              BIGINT NOT NULL,
    occupancy         BIGINT NOT NULL,
    ledger            BIGINT NOT NULL,
    move_in_date      BIGINT NOT NULL,
    balance_due       BIGINT NOT NULL,
    paid_through_date BIGINT NOT NULL,
    pms_lockout       BIGINT NOT NULL,
    pms_lock_exempt   BIGINT NOT NULL,
    pms_auction       BIGINT NOT NULL,
    pms_unrentable    BIGINT NOT NULL,
    pms_status_raw    BIGINT NOT NULL
);

CREATE TABLE unit_counts (
    location_id BIGINT NOT NULL REFERENCES locations (id),
    outcome     TEXT NOT NULL,
    source_type TEXT NOT NULL,
    units       BIGINT NOT NULL,
    PRIMARY KEY (location_id, outcome, source_type)
) WITHOUT ROWID;

CREATE TABLE unit_overrides (
    id                  INTEGER PRIMARY KEY,
    unit_id             BIGINT NOT NULL REFERENCES units (id),
    location_id         BIGINT NOT NULL REFERENCES locations (id),
    kind                TEXT NOT NULL,
    note                TEXT NOT NULL,
    until               BIGINT,
    author_id           BIGINT,
    author_name         TEXT NOT NULL,
    access_state_before TEXT,
    access_state_after  TEXT,
    created_at          BIGINT NOT NULL,
    ended_at            BIGINT,
    revoke_reason       TEXT
);
CREATE INDEX unit_overrides_by_unit ON unit_overrides (unit_id);
CREATE UNIQUE INDEX unit_overrides_open ON unit_overrides (location_id, unit_id) WHERE ended_at IS NULL;

CREATE TABLE activity (
    id          INTEGER PRIMARY KEY,
    company_id  BIGINT NOT NULL REFERENCES companies (id),
    location_id BIGINT REFERENCES locations (id),
    unit_id     BIGINT REFERENCES units (id), -- when it is about one unit
    at          BIGINT NOT NULL,
    author_id   BIGINT,
    author_name TEXT NOT NULL,
    via         TEXT NOT NULL,
    topic       TEXT NOT NULL,
    summary     TEXT NOT NULL
);
CREATE INDEX activity_by_company ON activity (company_id, id);
CREATE INDEX activity_by_location ON activity (location_id, id);

CREATE TABLE unit_history (
    id               INTEGER PRIMARY KEY,
    unit_id          BIGINT NOT NULL REFERENCES units (id),
    version          BIGINT NOT NULL,
    location_id      BIGINT NOT NULL,
    activity_id      BIGINT,
    at               BIGINT NOT NULL,
    author_id        BIGINT,
    author_name      TEXT NOT NULL,
    via              TEXT NOT NULL,
    note             TEXT NOT NULL,
    tenant_id        BIGINT,
    former_tenant_id BIGINT, -- set when this change took a tenant off the unit
    unit_before      TEXT NOT NULL, -- JSON
    unit_after       TEXT NOT NULL,
    UNIQUE (unit_id, version)
);
CREATE INDEX unit_history_by_activity ON unit_history (activity_id) WHERE activity_id IS NOT NULL;
CREATE INDEX unit_history_by_tenant ON unit_history (tenant_id, id) WHERE tenant_id IS NOT NULL;
CREATE INDEX unit_history_by_former_tenant ON unit_history (former_tenant_id, id) WHERE former_tenant_id IS NOT NULL;

-- The history entries that changed a state or reason. An entry gets its position in
-- the company's feed only after it has committed, so that the feed has no gaps.
CREATE TABLE events (
    history_id     INTEGER PRIMARY KEY REFERENCES unit_history (id),
    company_id     BIGINT NOT NULL,
    location_id    BIGINT NOT NULL,
    at             BIGINT NOT NULL,
    outcome_before TEXT NOT NULL,
    outcome_after  TEXT NOT NULL,
    position       BIGINT
);
CREATE INDEX events_by_position ON events (company_id, position);
CREATE INDEX events_by_location ON events (location_id, at);

CREATE TABLE pms_sync_runs (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    location_id BIGINT NOT NULL REFERENCES locations (id),
    mechanism   TEXT NOT NULL,
    started_by  TEXT NOT NULL,
    status      TEXT NOT NULL,
    started_at  BIGINT NOT NULL,
    finished_at BIGINT,
    total       INTEGER NOT NULL,
    created     INTEGER NOT NULL,
    changed     INTEGER NOT NULL,
    archived    INTEGER NOT NULL,
    refused     INTEGER NOT NULL,
    error       TEXT NOT NULL
);
CREATE INDEX pms_sync_runs_by_location ON pms_sync_runs (location_id, id);
