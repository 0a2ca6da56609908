/** Replaces a StatefulSet around its running pods, to change the fields that cannot be updated. */
@NullMarked
package io.steadyset.recreation;

import org.jspecify.annotations.NullMarked;
