stalemate_library(api USES stalemate::live HIDES stalemate::fakes stalemate::sim OpenSSL::Crypto LibArchive::LibArchive
  HEADERS Boost::headers nlohmann_json::nlohmann_json)
