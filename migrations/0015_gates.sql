-- +goose Up

-- One log for every call to another system. "log" says what a call was about: run:12, keypad:3.
CREATE TABLE calls (
    id          INTEGER PRIMARY KEY,
    log         TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    parameters  TEXT NOT NULL,
    attempt     INTEGER NOT NULL,
    started_at  BIGINT NOT NULL,
    duration_ns BIGINT NOT NULL,
    status      INTEGER NOT NULL,
    error       TEXT NOT NULL,
    excerpt     TEXT NOT NULL
);
INSERT INTO calls (log, endpoint, parameters, attempt, started_at, duration_ns, status, error, excerpt)
SELECT 'run:' || run_id, endpoint, parameters, attempt, started_at, duration_ns, status, error, excerpt FROM pms_api_calls ORDER BY id;
DROP TABLE pms_api_calls;
CREATE INDEX calls_by_log ON calls (log, id);
CREATE INDEX calls_by_age ON calls (started_at);

-- A row here is what gives an entry point a keypad.
CREATE TABLE keypads (
    id              INTEGER PRIMARY KEY REFERENCES entry_points (id) ON DELETE CASCADE,
    location_id     BIGINT NOT NULL REFERENCES locations (id),
    link            TEXT NOT NULL,
    generation      BIGINT NOT NULL,
    watch_only      BOOLEAN NOT NULL,
    sealed_settings BLOB,
    code_rules      TEXT NOT NULL, -- JSON
    zone_groups     TEXT NOT NULL, -- JSON
    checked_at      BIGINT,
    compare_at      BIGINT,
    openings_at     BIGINT,
    due_at          BIGINT,
    sends           TEXT NOT NULL, -- JSON
    failures        INTEGER NOT NULL,
    rejected        BOOLEAN NOT NULL,
    error           TEXT NOT NULL,
    retry_at        BIGINT,
    foreign_entries INTEGER NOT NULL,
    drift           INTEGER NOT NULL,
    drift_at        BIGINT
);
CREATE INDEX keypads_by_location ON keypads (location_id);
CREATE INDEX keypads_due ON keypads (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE passes (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    company_id  BIGINT NOT NULL REFERENCES companies (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    phone       TEXT NOT NULL,
    email       TEXT NOT NULL,
    starts_at   BIGINT NOT NULL,
    ends_at     BIGINT,
    unit_id     BIGINT REFERENCES units (id),
    tenancy_id  BIGINT REFERENCES tenancies (id),
    zones       TEXT NOT NULL, -- JSON: a contractor's
    units       TEXT NOT NULL, -- JSON: a contractor's
    given_by    TEXT NOT NULL,
    by_tenant   BOOLEAN NOT NULL,
    created_at  BIGINT NOT NULL,
    status      TEXT NOT NULL,
    doors       TEXT NOT NULL, -- JSON: what it has keys to now
    ended_at    BIGINT,
    due_at      BIGINT -- its next start or end
);
CREATE INDEX passes_by_location ON passes (location_id, id);
CREATE INDEX passes_open ON passes (location_id, unit_id) WHERE ended_at IS NULL;
CREATE INDEX passes_by_tenancy ON passes (tenancy_id) WHERE tenancy_id IS NOT NULL;
CREATE INDEX passes_due ON passes (due_at) WHERE due_at IS NOT NULL;

ALTER TABLE key_changes ADD COLUMN pass_id BIGINT;

CREATE TABLE pass_tokens (
    token_hash TEXT PRIMARY KEY,
    pass_id    BIGINT NOT NULL REFERENCES passes (id),
    issuer_id  BIGINT NOT NULL REFERENCES api_tokens (id),
    issued_at  BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;

-- The digest is keyed with the secret key: a plain hash of six digits would hide nothing.
CREATE TABLE gate_codes (
    id          INTEGER PRIMARY KEY,
    location_id BIGINT NOT NULL REFERENCES locations (id),
    tenant_id   BIGINT REFERENCES tenants (id),
    pass_id     BIGINT REFERENCES passes (id),
    digest      BLOB NOT NULL,
    sealed_code BLOB NOT NULL,
    origin      TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    retired_at  BIGINT,
    replaced    BOOLEAN NOT NULL,
    UNIQUE (location_id, digest)
);
CREATE INDEX gate_codes_by_tenant ON gate_codes (tenant_id) WHERE tenant_id IS NOT NULL;
CREATE INDEX gate_codes_by_pass ON gate_codes (pass_id) WHERE pass_id IS NOT NULL;

-- One holder's code on one keypad: what is wanted, what the gate has confirmed, and what was last sent.
CREATE TABLE placements (
    id            INTEGER PRIMARY KEY,
    keypad_id     BIGINT NOT NULL REFERENCES keypads (id) ON DELETE CASCADE,
    tenant_id     BIGINT REFERENCES tenants (id),
    pass_id       BIGINT REFERENCES passes (id),
    version       BIGINT NOT NULL,
    want          TEXT NOT NULL, -- JSON
    want_code     BLOB, -- sealed, like the other two
    want_opens    BOOLEAN NOT NULL,
    held          TEXT NOT NULL, -- JSON
    held_code     BLOB,
    sent          TEXT NOT NULL, -- JSON
    sent_code     BLOB,
    urgent        BOOLEAN NOT NULL,
    differs_since BIGINT,
    look_at       BIGINT,
    failures      INTEGER NOT NULL,
    problem       TEXT NOT NULL,
    step          TEXT NOT NULL, -- what to send next; empty if the gate must be read first
    work_rank     INTEGER NOT NULL
);
CREATE INDEX placements_by_keypad ON placements (keypad_id, id);
CREATE INDEX placements_differing ON placements (keypad_id, work_rank, id) WHERE differs_since IS NOT NULL;
CREATE INDEX placements_by_tenant ON placements (tenant_id) WHERE tenant_id IS NOT NULL;
CREATE INDEX placements_by_pass ON placements (pass_id) WHERE pass_id IS NOT NULL;

-- Who it was, when it was neither a tenant nor staff: "pass" or "unknown".
ALTER TABLE access_logs ADD COLUMN visitor TEXT NOT NULL DEFAULT '';

CREATE TABLE auction_sales (
    unit_id   INTEGER PRIMARY KEY REFERENCES units (id),
    sale_date TEXT NOT NULL
);
