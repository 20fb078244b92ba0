package statistics

const (
	// Alpha is the significance level of every test; intervals cover 1 − Alpha.
	Alpha = 0.05
	// ReplicateCount is the number of bootstrap replicates for a CI.
	ReplicateCount = 2000
	// MinVarianceFolds is the minimum number of folds from which seed variance is
	// estimated for a system that was trained with one seed.
	MinVarianceFolds = 3
)

// CountAutoSeeds returns the minimum seed count at which the estimated seed variance of a
// difference between two taggers has four degrees of freedom.
func CountAutoSeeds(foldCount int) int {
	switch {
	case foldCount == 1:
		return 3
	case foldCount < 5:
		return 2
	}
	return 1
}
