/** Grows claims, and follows their storage driver. */
@NullMarked
package io.steadyset.set.expansion;

import org.jspecify.annotations.NullMarked;
