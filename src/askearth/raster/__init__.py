"""Reading, resampling, tiling and writing imagery of any size."""
