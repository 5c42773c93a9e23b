stalemate_library(api USES stalemate::live HIDES stalemate::fakes OpenSSL::Crypto ZLIB::ZLIB
  HEADERS Boost::headers nlohmann_json::nlohmann_json)
