package approximate

import "context"

func (j *job) train(context.Context) (*Result, error) { return nil, nil }
