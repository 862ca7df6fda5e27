package e2e

func init() {
	guard(routes{"/api/v2/...": tokenHolders, "/api/v2/health": anyone, "/api/v2/openapi.json": anyone}, nil)
}
