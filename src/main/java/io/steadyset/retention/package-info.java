/** What happens to the StatefulSet, its Services and its claims when a SteadySet is deleted. */
@NullMarked
package io.steadyset.retention;

import org.jspecify.annotations.NullMarked;
