/** Replaces a StatefulSet around its running pods, to change the fields that cannot be updated. */
@NullMarked
package io.steadyset.operation.recreation;

import org.jspecify.annotations.NullMarked;
