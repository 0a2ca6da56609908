/** Drains a pod before a scale-down stops it. */
@NullMarked
package io.steadyset.set.drain;

import org.jspecify.annotations.NullMarked;
