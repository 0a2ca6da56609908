/** Hooks, by HTTP or as Jobs, and the Jobs that pull images. */
@NullMarked
package io.steadyset.set.hook;

import org.jspecify.annotations.NullMarked;
