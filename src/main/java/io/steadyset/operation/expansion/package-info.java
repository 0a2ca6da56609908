/** Grows claims and keeps their labels, annotations and attributes class in line with their template. */
@NullMarked
package io.steadyset.operation.expansion;

import org.jspecify.annotations.NullMarked;
