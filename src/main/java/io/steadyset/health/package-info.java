/** Finds out why pods are not ready. */
@NullMarked
package io.steadyset.health;

import org.jspecify.annotations.NullMarked;
