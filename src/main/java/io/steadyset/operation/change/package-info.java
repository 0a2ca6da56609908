/** What a StatefulSetChange puts on a set that is not ours, and takes away again. */
@NullMarked
package io.steadyset.operation.change;

import org.jspecify.annotations.NullMarked;
