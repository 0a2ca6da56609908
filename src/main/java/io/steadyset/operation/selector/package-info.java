/** Keeps the Services' endpoints while the selector changes. */
@NullMarked
package io.steadyset.operation.selector;

import org.jspecify.annotations.NullMarked;
