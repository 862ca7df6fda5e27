-- +goose Up

CREATE TABLE api_tokens (
    id           INTEGER PRIMARY KEY,
    ulid         TEXT NOT NULL UNIQUE,
    token_hash   TEXT NOT NULL UNIQUE,
    company_id   BIGINT NOT NULL REFERENCES companies (id),
    name         TEXT NOT NULL,
    ending       TEXT NOT NULL, -- its last four characters, to tell it by
    scopes       TEXT NOT NULL, -- JSON
    limited      BOOLEAN NOT NULL,
    locations    TEXT NOT NULL, -- JSON: the ids to which it is limited
    created_by   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    revoked_at   BIGINT
);
CREATE INDEX api_tokens_by_company ON api_tokens (company_id, id);

-- A short-lived token for one person: a member of staff, or a tenant whom a company token vouched for.
CREATE TABLE app_tokens (
    token_hash TEXT PRIMARY KEY,
    user_id    BIGINT REFERENCES users (id),
    tenant_id  BIGINT REFERENCES tenants (id),
    issuer_id  BIGINT REFERENCES api_tokens (id),
    issued_at  BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    CHECK ((user_id IS NULL) = (tenant_id IS NOT NULL AND issuer_id IS NOT NULL))
) WITHOUT ROWID;
CREATE INDEX app_tokens_by_user ON app_tokens (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX app_tokens_by_expiry ON app_tokens (expires_at);

CREATE TABLE idempotent_replies (
    id              INTEGER PRIMARY KEY,
    owner           TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    request_hash    TEXT NOT NULL,
    locations       TEXT NOT NULL, -- JSON: the ids that the reply speaks of
    status          INTEGER NOT NULL,
    body            BLOB NOT NULL,
    expires_at      BIGINT NOT NULL,
    UNIQUE (owner, idempotency_key)
);
CREATE INDEX idempotent_replies_by_expiry ON idempotent_replies (expires_at);

-- What apps report of doors. Names are copied in, so that a log outlives its hardware.
CREATE TABLE access_logs (
    id             INTEGER PRIMARY KEY,
    ulid           TEXT NOT NULL,
    company_id     BIGINT NOT NULL REFERENCES companies (id),
    location_id    BIGINT NOT NULL REFERENCES locations (id),
    unit_id        BIGINT REFERENCES units (id),
    hardware_ulid  TEXT NOT NULL, -- of the lock or entry point
    hardware_name  TEXT NOT NULL,
    log_key        TEXT NOT NULL,
    tenant_id      BIGINT REFERENCES tenants (id), -- null for staff
    performer_ulid TEXT NOT NULL,
    performer_name TEXT NOT NULL,
    reason         TEXT NOT NULL,
    happened_at    BIGINT NOT NULL,
    received_at    BIGINT NOT NULL
);
CREATE INDEX access_logs_in_order ON access_logs (happened_at, id); -- for support that reads every company
CREATE INDEX access_logs_by_company ON access_logs (company_id, happened_at, id);
CREATE INDEX access_logs_by_location ON access_logs (location_id, happened_at, id);
CREATE INDEX access_logs_by_unit ON access_logs (unit_id, happened_at, id) WHERE unit_id IS NOT NULL;
CREATE INDEX access_logs_by_tenant ON access_logs (tenant_id, happened_at, id) WHERE tenant_id IS NOT NULL;

CREATE INDEX tenants_in_order ON tenants (company_id, location_id, id) WHERE merged_into IS NULL;
