/** Asks the API server what it would make of a pod, before any is patched or stopped. */
@NullMarked
package io.steadyset.dryrun;

import org.jspecify.annotations.NullMarked;
