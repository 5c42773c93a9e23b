stalemate_library(api USES stalemate::live HIDES OpenSSL::Crypto ZLIB::ZLIB
  HEADERS Boost::headers nlohmann_json::nlohmann_json)
