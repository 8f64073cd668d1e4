/* The kernels that the host launches. */

SEARCH_KERNELS
