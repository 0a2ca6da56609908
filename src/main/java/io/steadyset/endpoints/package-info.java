/** Keeps pods reachable through Services and DNS names that their own labels and subdomain do not give them yet. */
@NullMarked
package io.steadyset.endpoints;

import org.jspecify.annotations.NullMarked;
