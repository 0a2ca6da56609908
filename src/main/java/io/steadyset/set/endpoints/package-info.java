/** EndpointSlices for pods that do not have their new labels or DNS names yet. */
@NullMarked
package io.steadyset.set.endpoints;

import org.jspecify.annotations.NullMarked;
