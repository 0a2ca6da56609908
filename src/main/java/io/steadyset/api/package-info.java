/** The public contract: the resource, its options, its status and the keys we put on other objects. */
@NullMarked
package io.steadyset.api;

import org.jspecify.annotations.NullMarked;
