/* This folder stands in for MCUboot: it declares what the hook uses of it, and no more. The tests
 * give the settings on the command line. */
