/** What the deletion of a SteadySet does to its StatefulSet and Services. */
@NullMarked
package io.steadyset.owned.deletion;

import org.jspecify.annotations.NullMarked;
