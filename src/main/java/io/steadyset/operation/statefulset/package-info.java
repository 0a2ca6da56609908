/** Creates, takes over and updates the StatefulSet. */
@NullMarked
package io.steadyset.operation.statefulset;

import org.jspecify.annotations.NullMarked;
