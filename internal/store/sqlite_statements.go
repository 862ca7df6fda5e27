package store

import (
	"context"
	"database/sql/driver"
	"fmt"
)

const maxCachedStatements = 400

// cachingConnector gives each SQLite connection a cache of prepared statements.
// The driver has none, and parsing a statement costs more than running most of ours.
type cachingConnector struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	full, ok := conn.(sqliteConn)
	if !ok {
		conn.Close()
		return nil, fmt.Errorf("the SQLite driver's %T lacks a method that Hasp needs", conn)
	}
	return &cachingConn{full, map[string]sqliteStatement{}}, nil
}

// cachingConn relies on each query's rows being closed before the next statement runs.
type cachingConn struct {
	sqliteConn
	statements map[string]sqliteStatement
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args)
}

func (c *cachingConn) statement(ctx context.Context, query string) (sqliteStatement, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	if len(c.statements) >= maxCachedStatements {
		c.forget()
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	statement, ok := prepared.(sqliteStatement)
	if !ok {
		prepared.Close()
		return nil, fmt.Errorf("the SQLite driver's %T lacks a method that Hasp needs", prepared)
	}
	c.statements[query] = statement
	return statement, nil
}

func (c *cachingConn) forget() {
	for _, statement := range c.statements {
		statement.Close()
	}
	clear(c.statements)
}

func (c *cachingConn) Close() error {
	c.forget()
	return c.sqliteConn.Close()
}
