// Turns a whole file into the SDK's journeys. The functions throw input errors, and never call the host.
#pragma once

#include <runabout/journey.hpp>

#include "names.hpp"

namespace runabout::journey_file {

using AddJourney = std::function<Journey&(std::string_view name, Place place)>;

/// The document must outlive the journeys.
void read_journeys(const Document& document, const Parameters& given, const AddJourney& add_journey);

/// For a file that holds only invariants.
void read_invariants(const Document& document, const Parameters& given, Journey& journey);

}  // namespace runabout::journey_file
