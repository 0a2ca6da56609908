/** Drains pods before they are stopped. */
@NullMarked
package io.steadyset.operation.drain;

import org.jspecify.annotations.NullMarked;
