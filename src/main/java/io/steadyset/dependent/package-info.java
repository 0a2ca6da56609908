/** The dependent resources, which write what the plan hands them. */
@NullMarked
package io.steadyset.dependent;

import org.jspecify.annotations.NullMarked;
