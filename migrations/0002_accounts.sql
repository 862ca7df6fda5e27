-- +goose Up

ALTER TABLE companies ADD COLUMN require_second_factor BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE staff_roles (
    id                     INTEGER PRIMARY KEY,
    ulid                   TEXT NOT NULL UNIQUE,
    company_id             BIGINT NOT NULL REFERENCES companies (id),
    name                   TEXT NOT NULL,
    allow_vacant           BOOLEAN NOT NULL,
    allow_tenant_permitted BOOLEAN NOT NULL,
    allow_tenant_denied    BOOLEAN NOT NULL,
    allow_auction          BOOLEAN NOT NULL,
    allow_unrentable       BOOLEAN NOT NULL
);
CREATE INDEX staff_roles_by_company ON staff_roles (company_id);

CREATE TABLE users (
    id              INTEGER PRIMARY KEY,
    ulid            TEXT NOT NULL UNIQUE,
    company_id      BIGINT REFERENCES companies (id), -- null for support that reads every company
    email           TEXT NOT NULL UNIQUE,
    name            TEXT NOT NULL,
    role            TEXT NOT NULL,
    limited         BOOLEAN NOT NULL, -- to their rows in user_locations
    staff_role_id   BIGINT REFERENCES staff_roles (id),
    password_hash   TEXT NOT NULL, -- empty until an invitation is accepted
    sealed_totp_key BLOB,
    last_totp_step  BIGINT NOT NULL,
    signed_in_at    BIGINT,
    deactivated_at  BIGINT,
    created_at      BIGINT NOT NULL,
    CHECK (company_id IS NOT NULL OR role = 'support')
);
CREATE INDEX users_by_company ON users (company_id);

CREATE TABLE user_locations (
    user_id     BIGINT NOT NULL REFERENCES users (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    PRIMARY KEY (user_id, location_id)
) WITHOUT ROWID;

CREATE TABLE sessions (
    id         INTEGER PRIMARY KEY,
    ulid       TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL UNIQUE,
    user_id    BIGINT NOT NULL REFERENCES users (id),
    address    TEXT NOT NULL,
    user_agent TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

-- An invitation or a password reset. A new link replaces the person's last one.
CREATE TABLE password_links (
    user_id    INTEGER PRIMARY KEY REFERENCES users (id),
    token_hash TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE recovery_codes (
    user_id   BIGINT NOT NULL REFERENCES users (id),
    code_hash TEXT NOT NULL,
    PRIMARY KEY (user_id, code_hash)
) WITHOUT ROWID;

CREATE TABLE attempts (
    subject    TEXT PRIMARY KEY,
    attempts   INTEGER NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;

-- One for each filter of the activity page.
CREATE INDEX activity_by_company_topic ON activity (company_id, topic, id);
CREATE INDEX activity_by_location_topic ON activity (location_id, topic, id);
CREATE INDEX activity_by_author ON activity (author_id, id) WHERE author_id IS NOT NULL;
