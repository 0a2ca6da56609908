/** Finds the pods that are failing, and says why. */
@NullMarked
package io.steadyset.set.health;

import org.jspecify.annotations.NullMarked;
