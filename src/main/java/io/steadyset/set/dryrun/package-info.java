/** Questions that only the API server can answer, asked by dry runs. */
@NullMarked
package io.steadyset.set.dryrun;

import org.jspecify.annotations.NullMarked;
