-- +goose Up

CREATE TABLE pms_connections (
    id              INTEGER PRIMARY KEY,
    ulid            TEXT NOT NULL UNIQUE,
    company_id      BIGINT NOT NULL REFERENCES companies (id),
    location_id     BIGINT NOT NULL UNIQUE REFERENCES locations (id),
    connector       TEXT NOT NULL,
    sealed_secret   BLOB NOT NULL, -- what its webhooks must present
    sealed_settings BLOB NOT NULL,
    state           TEXT NOT NULL,
    poll_cursor     TEXT NOT NULL,
    sweep_due_at    BIGINT,
    due_at          BIGINT, -- of the next sweep or poll; null unless it is active
    overdue_at      BIGINT,
    failures        INTEGER NOT NULL, -- sweeps in a row
    error           TEXT NOT NULL
);
CREATE INDEX pms_connections_by_company ON pms_connections (company_id, overdue_at);
CREATE INDEX pms_connections_due ON pms_connections (due_at) WHERE due_at IS NOT NULL;

ALTER TABLE pms_sync_runs ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE pms_sync_runs ADD COLUMN notes TEXT NOT NULL DEFAULT ''; -- JSON
CREATE INDEX pms_sync_runs_open ON pms_sync_runs (location_id, mechanism, subject) WHERE finished_at IS NULL;
CREATE INDEX pms_sync_runs_by_age ON pms_sync_runs (finished_at);

-- A fetch that waits for a manager: a suspect one, or a new connection's first.
CREATE TABLE pms_holds (
    connection_id INTEGER PRIMARY KEY REFERENCES pms_connections (id) ON DELETE CASCADE,
    run_id        BIGINT NOT NULL UNIQUE REFERENCES pms_sync_runs (id),
    observed_at   BIGINT NOT NULL,
    waiting       TEXT NOT NULL, -- JSON: the PMS's ids of the units whose changes wait
    snapshot      BLOB NOT NULL
);

CREATE TABLE pms_api_calls (
    id          INTEGER PRIMARY KEY,
    run_id      BIGINT NOT NULL REFERENCES pms_sync_runs (id) ON DELETE CASCADE,
    endpoint    TEXT NOT NULL,
    parameters  TEXT NOT NULL,
    attempt     INTEGER NOT NULL,
    started_at  BIGINT NOT NULL,
    duration_ns BIGINT NOT NULL,
    status      INTEGER NOT NULL,
    error       TEXT NOT NULL,
    excerpt     TEXT NOT NULL
);
CREATE INDEX pms_api_calls_by_run ON pms_api_calls (run_id, id);
CREATE INDEX pms_api_calls_by_age ON pms_api_calls (started_at);

-- Only the parsed event is kept, since a body can hold what Hasp must not store.
CREATE TABLE pms_webhooks (
    id            INTEGER PRIMARY KEY,
    ulid          TEXT NOT NULL UNIQUE,
    connection_id BIGINT NOT NULL REFERENCES pms_connections (id) ON DELETE CASCADE,
    event_key     TEXT,
    type          TEXT NOT NULL,
    event         TEXT NOT NULL, -- JSON, or empty if the body could not be read
    received_at   BIGINT NOT NULL,
    status        TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    error         TEXT NOT NULL,
    UNIQUE (connection_id, event_key)
);
CREATE INDEX pms_webhooks_by_status ON pms_webhooks (connection_id, status, id);
CREATE INDEX pms_webhooks_by_age ON pms_webhooks (received_at);
