/** Replaces a StatefulSet around its pods. Start at {@link io.steadyset.set.recreation.Recreation}. */
@NullMarked
package io.steadyset.set.recreation;

import org.jspecify.annotations.NullMarked;
