package demo

import (
	"context"

	"hasp/internal/deliver/notice"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

// noticeDays is how long ago the first facility turned its notices on, so that its Outbox has something in it.
const noticeDays = 8

// turnNoticesOn sends nothing, since the demo has no mail server and no Twilio account.
func (s *site) turnNoticesOn(ctx context.Context, operator permission.Actor) error {
	operator.Author = s.manager
	edits := []notice.Edit{notice.OwnPage("+13125550100", "https://pay.example/sample-storage", true), notice.Delivery(true, false, true, "3")}
	for _, kind := range domain.NoticeKinds {
		edits = append(edits, notice.Turn(kind, true))
	}
	return s.app.Notices.Change(ctx, operator, s.location.ULID, func(settings *domain.TenantSettings, at domain.Location) (err error) {
		for i := 0; i < len(edits) && err == nil; i++ {
			err = edits[i](settings, at)
		}
		return err
	}, "")
}
