package main

// Exactly is a map of strings that may have no keys but these. A wanted Map leaves room for the
// server's defaults, and for the fields that others set.
type Exactly Map

// diff returns the merge patch that gives an object the wanted fields. It is empty if it has them.
func diff(object any, want Map) Map {
	have, _ := object.(Map)
	patch := Map{}
	for field, value := range want {
		var nested Map
		switch value := value.(type) {
		case Map:
			nested = diff(have[field], value)
		case Exactly:
			nested = diff(have[field], value)
			present, _ := have[field].(Map)
			for key := range present {
				if _, wanted := value[key]; !wanted {
					nested[key] = nil
				}
			}
		default:
			if !matches(have[field], value) {
				patch[field] = value
			}
		}
		if len(nested) > 0 {
			patch[field] = nested
		}
	}
	return patch
}

// matches compares the values that a merge patch replaces whole: lists, numbers and strings.
func matches(have, want any) bool {
	switch want := want.(type) {
	case []Map:
		items, _ := have.([]any)
		if len(items) != len(want) {
			return false
		}
		for i := range want {
			if len(diff(items[i], want[i])) > 0 {
				return false
			}
		}
		return true
	case int:
		return have == float64(want)
	default:
		return have == want
	}
}
