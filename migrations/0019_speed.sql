-- +goose Up

-- When each vendor account's allowance of calls is next whole. Only servers that share a database use it.
CREATE TABLE vendor_paces (
    account  TEXT PRIMARY KEY, -- a hash, since an account may be named by its secret
    clear_at BIGINT NOT NULL
);
