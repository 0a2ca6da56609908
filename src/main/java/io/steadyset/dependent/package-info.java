/** The dependent resources. Every write of the operator but that of a status goes through here. */
@NullMarked
package io.steadyset.dependent;

import org.jspecify.annotations.NullMarked;
