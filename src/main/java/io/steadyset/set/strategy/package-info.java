/** The one owner of a StatefulSet's updateStrategy. */
@NullMarked
package io.steadyset.set.strategy;

import org.jspecify.annotations.NullMarked;
