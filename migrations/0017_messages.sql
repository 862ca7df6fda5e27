-- +goose Up

-- Whether any kind of notice is on, so that a commit and the side bar need not ask.
ALTER TABLE locations ADD COLUMN sends_notices BOOLEAN NOT NULL DEFAULT FALSE;

-- What a location shows its tenants, and tells them.
CREATE TABLE tenant_settings (
    location_id     INTEGER PRIMARY KEY REFERENCES locations (id),
    office_phone    TEXT NOT NULL,
    pay_url         TEXT NOT NULL,
    guest_passes    BOOLEAN NOT NULL,
    notices         TEXT NOT NULL, -- JSON: the kinds that are on
    warn_days       INTEGER NOT NULL,
    by_text         BOOLEAN NOT NULL,
    by_email        BOOLEAN NOT NULL,
    lease_agrees    BOOLEAN NOT NULL, -- a manager has stated that the lease covers texts
    warned_revision BIGINT NOT NULL DEFAULT 0,
    warn_due_at     BIGINT -- when to look for warnings though nothing has changed; null while they are off
);

CREATE TABLE tenant_links (
    token_hash TEXT PRIMARY KEY,
    tenant_id  BIGINT NOT NULL REFERENCES tenants (id),
    created_at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX tenant_links_by_tenant ON tenant_links (tenant_id);

CREATE TABLE pass_links (
    token_hash TEXT PRIMARY KEY,
    pass_id    BIGINT NOT NULL REFERENCES passes (id)
) WITHOUT ROWID;

CREATE TABLE tenant_visits (
    tenant_id INTEGER PRIMARY KEY REFERENCES tenants (id),
    page_at   BIGINT,
    app_at    BIGINT
);

-- One tenant's own word on texts to one number. It outranks what the lease says.
CREATE TABLE text_consents (
    tenant_id   INTEGER PRIMARY KEY REFERENCES tenants (id),
    phone       TEXT NOT NULL,
    agreed      BOOLEAN NOT NULL,
    recorded_by TEXT NOT NULL,
    recorded_at BIGINT NOT NULL
);

-- The phones that replied STOP, and the emails that unsubscribed.
CREATE TABLE opt_outs (
    company_id BIGINT NOT NULL REFERENCES companies (id),
    address    TEXT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (company_id, address)
) WITHOUT ROWID;

CREATE TABLE messages (
    id          INTEGER PRIMARY KEY,
    ulid        TEXT NOT NULL UNIQUE,
    company_id  BIGINT REFERENCES companies (id), -- null for support that reads every company
    location_id BIGINT REFERENCES locations (id),
    tenant_id   BIGINT REFERENCES tenants (id),
    user_id     BIGINT REFERENCES users (id),
    kind        TEXT NOT NULL,
    channel     TEXT NOT NULL,
    cause       TEXT NOT NULL,
    address     TEXT NOT NULL,
    subject     TEXT NOT NULL,
    body        TEXT NOT NULL, -- without its link
    sealed_link BLOB,          -- kept only until the message has gone
    urgent      BOOLEAN NOT NULL,
    status      TEXT NOT NULL,
    detail      TEXT NOT NULL,
    attempts    INTEGER NOT NULL,
    provider_id TEXT NOT NULL,
    author_name TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    due_at      BIGINT, -- null once nothing more is to be done
    expires_at  BIGINT,
    sent_at     BIGINT
);
CREATE INDEX messages_due ON messages (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX messages_by_tenant ON messages (tenant_id, id) WHERE tenant_id IS NOT NULL;
CREATE INDEX messages_by_company ON messages (company_id, id);
CREATE INDEX messages_by_location ON messages (location_id, id);
CREATE UNIQUE INDEX messages_once ON messages (tenant_id, kind, channel, cause) WHERE cause <> '' AND status <> 'cancelled';

-- How sending stands for one company on one channel.
CREATE TABLE message_lines (
    company      BIGINT NOT NULL, -- 0 for support that reads every company
    channel      TEXT NOT NULL,
    failures     INTEGER NOT NULL,
    error        TEXT NOT NULL,
    tried_at     BIGINT,
    paused_until BIGINT,
    PRIMARY KEY (company, channel)
) WITHOUT ROWID;

CREATE TABLE twilio_accounts (
    company_id      INTEGER PRIMARY KEY REFERENCES companies (id),
    ulid            TEXT NOT NULL UNIQUE,
    sealed_settings BLOB NOT NULL
);

CREATE TABLE alert_choices (
    user_id       INTEGER PRIMARY KEY REFERENCES users (id),
    trouble       BOOLEAN NOT NULL,
    requests      BOOLEAN NOT NULL,
    limited       BOOLEAN NOT NULL,
    locations     TEXT NOT NULL, -- JSON: the ids to which the alerts are limited
    digest_due_at BIGINT         -- null for no digest
);

-- The troubles that have been announced, and whose end has not.
CREATE TABLE announced_troubles (
    location_id BIGINT NOT NULL REFERENCES locations (id),
    system      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    name        TEXT NOT NULL,
    cause       TEXT NOT NULL,
    since       BIGINT NOT NULL,
    PRIMARY KEY (location_id, system, subject)
) WITHOUT ROWID;

CREATE TABLE webhook_endpoints (
    id            INTEGER PRIMARY KEY,
    ulid          TEXT NOT NULL UNIQUE,
    company_id    BIGINT NOT NULL REFERENCES companies (id),
    label         TEXT NOT NULL, -- its address without the query, which may hold a secret
    sealed_url    BLOB NOT NULL,
    sealed_secret BLOB NOT NULL,
    position      BIGINT NOT NULL, -- of the last event that it accepted
    failures      INTEGER NOT NULL,
    error         TEXT NOT NULL,
    failing_since BIGINT,
    retry_at      BIGINT,
    disabled_at   BIGINT,
    delivered_at  BIGINT,
    created_at    BIGINT NOT NULL
);
CREATE INDEX webhook_endpoints_by_company ON webhook_endpoints (company_id);

-- One log for all of a company's endpoints, kept only while it has any.
CREATE TABLE webhook_events (
    id         INTEGER PRIMARY KEY,
    ulid       TEXT NOT NULL,
    company_id BIGINT NOT NULL REFERENCES companies (id),
    position   BIGINT, -- given once it has committed
    type       TEXT NOT NULL,
    at         BIGINT NOT NULL,
    history_id BIGINT, -- of a change of access, whose data the event feed has
    data       TEXT NOT NULL -- JSON
);
CREATE INDEX webhook_events_in_order ON webhook_events (company_id, position);
