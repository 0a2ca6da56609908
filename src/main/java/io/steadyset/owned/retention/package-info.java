/** When the retention policy of a SteadySet deletes a claim. */
@NullMarked
package io.steadyset.owned.retention;

import org.jspecify.annotations.NullMarked;
