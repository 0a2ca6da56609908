/** Applies the retention policy to claims. */
@NullMarked
package io.steadyset.operation.retention;

import org.jspecify.annotations.NullMarked;
