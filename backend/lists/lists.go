package lists

func Stretch[T any](list []T, offset, limit int) []T {
	return list[min(offset, len(list)):min(offset+limit, len(list))]
}

func Find[T any](list []T, matches func(*T) bool) *T {
	for i := range list {
		if matches(&list[i]) {
			return &list[i]
		}
	}
	return nil
}

func AddCounts(total, more map[string]int) {
	for key, count := range more {
		total[key] += count
	}
}

// OrEmpty makes a list encode as [] rather than null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func Each[T any](list []T, do func(T) error) (err error) {
	for i := 0; i < len(list) && err == nil; i++ {
		err = do(list[i])
	}
	return err
}

func SetIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func FirstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
